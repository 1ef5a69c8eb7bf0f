/* Stand-ins for what the generator fills in, so that an editor can parse the
   files of this folder. It is no part of the library.

   In a name, _NN becomes the width of the format, _II that of an integer, and
   _SFX becomes `f` for float and nothing for double. */
#pragma once

#define ROUNDING_MODE AMP_OP_NEAREST
#define REAL float
#define WORD_BITS 32
#define SIGNIFICAND_BITS 24
#define INTEGER_BITS 32
#define SINE_TERMS 0, 0
#define COSINE_TERMS 0, 0
#define TWO_OVER_PI 0, 0
#define ONE_OVER_TWO_PI 0, 0, 0, 0, 0, 0, 0, 0

#define amp_u_NN amp_u32
#define amp_i_NN amp_i32
#define amp_high_NN amp_high32
#define amp_u_II amp_u32
#define amp_i_II amp_i32
#define amp_normalize_II amp_normalize_NN
