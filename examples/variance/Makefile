CFLAGS = -O2 -Wall -Wextra

variance: variance.c

clean:
	$(RM) variance

.PHONY: clean
