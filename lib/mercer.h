/* libmercer: kernels on data, and the methods that work on them. */
#ifndef MERCER_H
#define MERCER_H

#include "mercer/align.h"
#include "mercer/causal.h"
#include "mercer/cca.h"
#include "mercer/check.h"
#include "mercer/cluster.h"
#include "mercer/context.h"
#include "mercer/fisher.h"
#include "mercer/graph.h"
#include "mercer/independence.h"
#include "mercer/io.h"
#include "mercer/kernel.h"
#include "mercer/learner.h"
#include "mercer/model.h"
#include "mercer/near.h"
#include "mercer/pca.h"
#include "mercer/ridge.h"
#include "mercer/string.h"
#include "mercer/svm.h"
#include "mercer/tree.h"
#include "mercer/tune.h"
#include "mercer/validate.h"
#include "mercer/vector.h"

#endif
