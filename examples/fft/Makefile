CFLAGS = -O2 -Wall -Wextra
LDLIBS = -lm

fft: fft.c

clean:
	$(RM) fft

.PHONY: clean
