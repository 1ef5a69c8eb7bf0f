/* Conversions between binary32 and binary64. It follows both formats' texts,
   and cannot be read without them. */
#pragma once

AMP_OP_SHARED amp_u64 amp_op_widen_any(amp_u32 x) {
  struct amp_unpacked32 a;
  if (!amp_is_finite32(x))
    return amp_is_nan32(x) ? AMP_NAN64
                           : amp_from_head64(amp_sign32(x)) | AMP_INFINITY64;
  a = amp_unpack32(x);
  return amp_from_head64(amp_sign32(x) + AMP_PLACED64(a.exponent + AMP_BIAS64 -
                                                      AMP_BIAS32 - 1)) +
         ((amp_u64)a.m << (32 - AMP_SPARE64));
}

AMP_OP_INLINE double amp_f32_to_f64(float x) {
  amp_u32 a = amp_bits32(x);
  /* The shift spreads the sign over the new bits of the exponent. */
  amp_u32 head = ((amp_u32)((amp_i32)a >> 3) & 0x8fffffffu) +
                 AMP_PLACED64(AMP_BIAS64 - AMP_BIAS32);
  if (AMP_OP_RARE(((a + AMP_PLACED32(1)) & AMP_PLACED32(AMP_MAX_EXPONENT32)) ==
                  0))
    return amp_real64(amp_is_zero32(a) ? amp_from_head64(a)
                                       : amp_op_widen_any(a));
  return amp_real64(amp_from_head64(head) | a << 29);
}

AMP_OP_SHARED amp_u32 amp_op_narrow_any(amp_u64 x) {
  struct amp_unpacked64 a;
  if (!amp_is_finite64(x))
    return amp_is_nan64(x) ? AMP_NAN32 : amp_sign64(x) | AMP_INFINITY32;
  a = amp_unpack64(x);
  return amp_pack32(amp_sign64(x), a.exponent - AMP_BIAS64 + AMP_BIAS32,
                    amp_head64(a.m) | (a.m << 32 != 0));
}

AMP_OP_INLINE float amp_f64_to_f32(double x) {
  const int rebias = AMP_BIAS64 - AMP_BIAS32;
  amp_u64 a = amp_bits64(x);
  amp_u32 dropped = (amp_u32)a << 3;
  struct amp_draft32 draft;
  if (AMP_OP_RARE(!amp_within64(amp_field64(a), rebias + 1,
                                rebias + AMP_MAX_EXPONENT32)))
    return amp_real32(amp_is_zero64(a) ? amp_head64(a) : amp_op_narrow_any(a));
  /* The shift cuts off the sign and the exponent's upper bits. */
  draft.bits = (amp_u32)(a >> 29) - AMP_PLACED32(rebias) + amp_sign64(a);
  draft.rest = dropped;
  if (!AMP_OP_DIRECTED)
    draft.bits += dropped >> 31, draft.rest ^= 0x80000000u;
  return amp_real32(amp_settle32(draft, 0, 0));
}
