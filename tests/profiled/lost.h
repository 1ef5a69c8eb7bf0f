/* Values that are 0 in the program and 1 in its shadows. Every line that a
 * program prints with `kept` must read 1 in a reference run. */
#ifndef LOST_H
#define LOST_H

#include <stdio.h>

static volatile float BigFloat = 1073741824.0f;
static volatile double BigDouble = 1152921504606846976.0;

static float lostFloat(void) { return (BigFloat + 1) - BigFloat; }
static double lostDouble(void) { return (BigDouble + 1) - BigDouble; }

#define kept(Name, Value) printf("kept %s %g\n", Name, Value)
#define fresh(Name, Value) printf("fresh %s %g\n", Name, Value)

#endif
