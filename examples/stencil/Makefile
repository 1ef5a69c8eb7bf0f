CFLAGS = -O3 -Wall -Wextra
LDLIBS = -lm
OBJECTS = main.o plate.o heat.o

stencil: $(OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $(OBJECTS) $(LDLIBS)

$(OBJECTS): plate.h

clean:
	$(RM) stencil $(OBJECTS)

.PHONY: clean
