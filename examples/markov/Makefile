CFLAGS = -O3 -Wall -Wextra

markov: markov.c

clean:
	$(RM) markov

.PHONY: clean
