#include "linalg/noise.h"

#include <math.h>

enum { LEAST_ON_EACH_SIDE = 4 };

mc_noise mc_noise_in_spectrum(const double *values, size_t count)
{
    const double radius = -values[count - 1];
    size_t negative = 0, positive = 0, inside = 0, near_zero = 0;
    for (size_t i = 0; i < count; i++) {
        negative += values[i] < -radius / 10;
        positive += values[i] > radius / 10 && values[i] < 2 * radius;
        inside += values[i] < 2 * radius;
        near_zero += fabs(values[i]) < radius / 100;
    }
    if (radius <= 1e-12 * values[0] || negative < LEAST_ON_EACH_SIDE ||
        positive < LEAST_ON_EACH_SIDE || 2 * positive < negative || 2 * near_zero > inside)
        return (mc_noise){0};
    return (mc_noise){radius, radius / (2 * sqrt((double)inside))};
}
