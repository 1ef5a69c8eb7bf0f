// What the generator fills in, so that an editor can read each file alone.
#pragma once

#define REAL float
#define WORD __UINT32_TYPE__
#define TOP 31
#define MANTISSA 23
#define SUFFIX f
#define SHIFT 12582912.0f
#define SMALLEST 1.17549435e-38f
#define LARGEST 3.40282347e38f

#define LEAST 0.5f
#define LIMIT 8.0f
#define REACH 16.0f
#define INVERSE 1.44269502f
#define HIGH 0.693147182f
#define LOW 0.0f
#define EXPONENT 1
#define OF_LIBM __builtin_expf(x)
#define FIRST_lane(x, ...) (x)
#define SECOND_lane(x, out) (x)
#define NAME_series(x) (x)
#define NAME_exp2_series(x) (x)
