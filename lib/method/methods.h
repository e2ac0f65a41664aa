/* The methods that lib/catalog.c lists. */
#ifndef MERCER_METHOD_METHODS_H
#define MERCER_METHOD_METHODS_H

#include "method/model.h"

extern const mc_method mc_pca_method;

#endif
