//! crlf
//! leave sum
#include <stdio.h>

/* Größe in µm */
int main(void) {
	double   x[2] = {0.1,0.7}, sum = 0; //> float   x[2] = {0.1f,0.7f}; //> double sum = 0;
	sum += x[1]; /* é */
	printf("%.9g\n", sum);
}
