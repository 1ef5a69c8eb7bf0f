//! pinned Field::shared: --unused 'tool/dump.c'
#include "field.h"
#include <stdio.h>

int main(void) {
  struct Field f = {{0.1}, {0.2}}; //> struct Field f = {{0.1}, {0.2f}};
  printf("%.9g\n", f.shared[0] + f.own[0]);
}
//--- field.h
struct Field {
  double shared[1];
  double own[1]; //> float own[1];
};
//--- tool/dump.c
#include "../field.h"
#include <stdio.h>
void dump(struct Field *f) { fwrite(f->shared, 8, 1, stdout); }
//--- old/common/field.h
struct Field {
  double own[1];
};
//--- old/tool/dump.c
#include "field.h"
#include <stdio.h>
void dump(struct Field *f) { fwrite(f->own, 8, 1, stdout); }
