CFLAGS = -O3 -march=native -Wall -Wextra
LDLIBS = -lm

black-scholes:

clean:
	$(RM) black-scholes

.PHONY: clean
