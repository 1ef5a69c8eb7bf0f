prog: $(patsubst %.c,%.o,$(wildcard *.c))
	$(CC) $^ -lm -o $@
