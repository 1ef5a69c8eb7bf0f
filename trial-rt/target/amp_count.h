/* For programs that `amp-rewrite cross` builds. */
#ifndef AMP_COUNT_H
#define AMP_COUNT_H
#ifdef __cplusplus
extern "C" {
#endif

void amp_count_start(void);

/* The instructions since amp_count_start, without those of the two calls. */
unsigned long long amp_count_stop(void);

#ifdef __cplusplus
}
#endif
#endif
