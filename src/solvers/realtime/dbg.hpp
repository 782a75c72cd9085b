#pragma once
#include <cstdlib>
#define ENV(n, d)                                            \
  ([] {                                                      \
    static const double v = getenv(n) ? atof(getenv(n)) : d; \
    return v;                                                \
  }())
