// Heat in a ring, of which each rank has a part; rank 1's is twice as long. It
// sleeps while it is in double, so that the best patch is the same anywhere.
#include <stdio.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static double now[2002], next[2002];

int main(void) {
  int rank = 0;
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  int n = 1000 * (rank + 1);
  for (int i = 0; i <= n + 1; i++)
    now[i] = 1.0 / (rank + 1.5 + i % 7);
  for (int step = 0; step < 10; step++) {
#ifdef WITH_MPI
    MPI_Sendrecv(&now[n], 1, MPI_DOUBLE, 1 - rank, 0, &now[0], 1, MPI_DOUBLE,
                 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
    for (int i = 1; i <= n; i++)
      next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3.0;
    for (int i = 1; i <= n; i++)
      now[i] = next[i];
  }
  if (sizeof now[0] == 8)
    usleep(PAUSE);
  if (rank == 0)
    printf("edge %.12g\n", now[1]);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
