CFLAGS = -O3 -Wall -Wextra

lu: lu.c

clean:
	$(RM) lu

.PHONY: clean
