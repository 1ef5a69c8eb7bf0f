CFLAGS = -O2 -Wall -Wextra
LDLIBS = -lm

gauss-legendre: gauss-legendre.c

clean:
	$(RM) gauss-legendre

.PHONY: clean
