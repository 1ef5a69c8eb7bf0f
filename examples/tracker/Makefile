CFLAGS = -O2 -Wall -Wextra

tracker: tracker.c

clean:
	$(RM) tracker

.PHONY: clean
