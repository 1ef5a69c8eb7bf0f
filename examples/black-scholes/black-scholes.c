/* Values a book of European options under a range of market shocks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct book {
  int size;
  double *spot, *strike, *years, *volatility;
  int *is_put;
};

static double normal_cdf(double x) { return 0.5 + 0.5 * erf(x * M_SQRT1_2); }

static double price(double spot, double strike, double years, double volatility,
                    double rate, int is_put) {
  double spread = volatility * sqrt(years);
  double d1 = (log(spot / strike) + rate * years) / spread + 0.5 * spread;
  double discounted = strike * exp(-rate * years);
  double call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  return is_put ? call - spot + discounted : call;
}

void price_book(const struct book *book, double shock, double rate,
                double *prices) {
  for (int i = 0; i < book->size; i++)
    prices[i] = price(book->spot[i] * shock, book->strike[i], book->years[i],
                      book->volatility[i], rate, book->is_put[i]);
}

static double *random_column(int size, double low, double high) {
  double *column = malloc(size * sizeof(double));
  for (int i = 0; i < size; i++)
    column[i] = low + (high - low) * (rand() % 10000) / 10000;
  return column;
}

int main(int argc, char **argv) {
  if (argc != 3 || atoi(argv[1]) < 1 || atoi(argv[2]) < 1) {
    fprintf(stderr, "usage: black-scholes OPTIONS SCENARIOS\n");
    return 2;
  }
  int size = atoi(argv[1]), scenarios = atoi(argv[2]);
  struct book book;
  book.size = size;
  book.spot = random_column(size, 70, 130);
  book.strike = random_column(size, 60, 140);
  book.years = random_column(size, 0.1, 3);
  book.volatility = random_column(size, 0.1, 0.6);
  book.is_put = malloc(size * sizeof(int));
  for (int i = 0; i < size; i++)
    book.is_put[i] = rand() % 2;

  double *prices = malloc(size * sizeof(double));
  for (int scenario = 0; scenario < scenarios; scenario++) {
    double shock = 0.8 + 0.4 * scenario / scenarios;
    price_book(&book, shock, 0.03, prices);
    double value = 0;
    for (int i = 0; i < size; i++)
      value += prices[i];
    printf("book %.6f\n", value);
  }
  for (int i = 0; i < size; i += 100)
    printf("price %.6f\n", prices[i]);
  return 0;
}
