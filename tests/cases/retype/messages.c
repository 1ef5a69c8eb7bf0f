//! pinned raw: MPI carries it
#include "mpi.h"
#include <stdio.h>

int main(void) {
  double out[2] = {0.1, 0.2}; //> float out[2] = {0.1f, 0.2f};
  double in[2]; //> float in[2];
  double raw[1] = {0.3};
  MPI_Send(out, 2, MPI_DOUBLE); //> MPI_Send(out, 2, MPI_FLOAT);
  MPI_Recv(in, 2, MPI_DOUBLE); //> MPI_Recv(in, 2, MPI_FLOAT);
  MPI_Bcast(raw, 8, MPI_BYTE);
  printf("%.9g %.9g\n", in[1], raw[0]);
}
//--- mpi.h
#pragma GCC system_header
#include <string.h>
typedef int MPI_Datatype;
#define MPI_BYTE ((MPI_Datatype)1)
#define MPI_FLOAT ((MPI_Datatype)4)
#define MPI_DOUBLE ((MPI_Datatype)8)
static char wire[64];
static void MPI_Send(const void *from, int n, MPI_Datatype t) { memcpy(wire, from, n * t); }
static void MPI_Recv(void *to, int n, MPI_Datatype t) { memcpy(to, wire, n * t); }
static void MPI_Bcast(void *all, int n, MPI_Datatype t) { memcpy(wire, all, n * t); }
