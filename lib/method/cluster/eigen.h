/* The leading eigenpairs of a graph's normalised affinities, D^-1/2 A D^-1/2. */
#ifndef MERCER_METHOD_CLUSTER_EIGEN_H
#define MERCER_METHOD_CLUSTER_EIGEN_H

#include "gram/spectrum.h"
#include "method/cluster/graph.h"

/* The bytes that finding so many of them takes. It fails if they do not fit the budget. */
mc_status mc_affinity_plan(size_t items, size_t count, double *bytes, mc_context *context);

/* Sets a spectrum of all zeros to at least so many of them; clear it in any case. */
mc_status mc_affinity_eigen(const mc_affinity *graph, size_t count, mc_spectrum *spectrum,
                            mc_context *context);

#endif
