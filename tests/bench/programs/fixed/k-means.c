/* Clusters the colours of a picture, and prints how far each pixel is from the
 * centre of its cluster. */
#include <math.h>
#include <stdio.h>

enum { Pixels = 300, Clusters = 4, Rounds = 4 };

struct colour {
  float red, green, blue;
};

struct centre {
  float red, green, blue;
};

static struct colour picture[Pixels];
static struct centre centres[Clusters];
static int nearest[Pixels];

static float distance(const struct colour *a, const struct centre *b) {
  float red = a->red - b->red, green = a->green - b->green;
  float blue = a->blue - b->blue;
  return sqrtf(red * red + green * green + blue * blue);
}

static void assign(void) {
  for (int i = 0; i < Pixels; i++) {
    float least = 2;
    for (int k = 0; k < Clusters; k++) {
      float away = distance(&picture[i], &centres[k]);
      if (away < least) {
        least = away;
        nearest[i] = k;
      }
    }
  }
}

static void move_centres(void) {
  for (int k = 0; k < Clusters; k++) {
    float red = 0, green = 0, blue = 0;
    int members = 0;
    for (int i = 0; i < Pixels; i++)
      if (nearest[i] == k) {
        red += picture[i].red;
        green += picture[i].green;
        blue += picture[i].blue;
        members++;
      }
    centres[k].red = red / members;
    centres[k].green = green / members;
    centres[k].blue = blue / members;
  }
}

static float shade(int cluster, int step) {
  static unsigned noise = 1;
  noise = noise * 1664525u + 1013904223u;
  return (float)(cluster * step % 200 + (int)(noise >> 27)) / 255;
}

int main(void) {
  for (int i = 0; i < Pixels; i++) {
    picture[i].red = shade(i % Clusters, 60);
    picture[i].green = shade(i % Clusters, 130);
    picture[i].blue = shade(i % Clusters, 170);
  }
  for (int k = 0; k < Clusters; k++)
    centres[k] =
        (struct centre){picture[k].red, picture[k].green, picture[k].blue};
  for (int round = 0; round < Rounds; round++) {
    assign();
    move_centres();
  }
  for (int i = 0; i < Pixels; i++)
    printf("%.9g\n", distance(&picture[i], &centres[nearest[i]]));
  return 0;
}
