#include "amp/model/Library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

using llvm::StringRef;

namespace amp {
namespace {

/// Those whose arguments and result all have one format.
constexpr StringRef Libm =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
    "erfc exp exp10 exp2  expm1 fabs fdim floor fma fmax fmin fmod hypot "
    "lgamma log "
    "log10 log1p log2 nearbyint pow remainder rint round sin sinh sqrt tan "
    "tanh tgamma trunc";

constexpr StringRef PointToPoint =
    "MPI_Send MPI_Ssend MPI_Bsend MPI_Rsend MPI_Isend MPI_Issend MPI_Recv "
    "MPI_Irecv MPI_Sendrecv MPI_Sendrecv_replace MPI_Send_init MPI_Recv_init "
    "MPI_Get_count";

constexpr StringRef Containers =
    "std::complex std::back_insert_iterator "
    "std::vector std::array std::deque std::list std::span std::unique_ptr "
    "std::shared_ptr std::__shared_ptr std::__shared_ptr_access "
    "std::initializer_list std::allocator std::reverse_iterator "
    "std::_Deque_iterator std::_List_iterator std::_List_const_iterator "
    "std::__wrap_iter __gnu_cxx::__normal_iterator";

constexpr std::pair<Role, StringRef> CFunctions[] = {
    {Role::Math, Libm},
    {Role::AnyFormat, "printf fprintf dprintf sprintf snprintf asprintf "
                      "__printf_chk __fprintf_chk __sprintf_chk __snprintf_chk "
                      "isnan isinf isinf_sign isfinite signbit"},
    {Role::Scan, "scanf fscanf sscanf"},
    {Role::Release, "free _mm_free assume_aligned prefetch"},
    {Role::Bytes, "malloc calloc realloc reallocarray aligned_alloc memalign "
                  "posix_memalign valloc alloca _mm_malloc memcpy memmove "
                  "memset bzero"},
    {Role::Sort, "qsort bsearch"},
    {Role::Thread, "pthread_create thrd_create"},
    {Role::Message, PointToPoint},
    {Role::Message, "MPI_Bcast MPI_Reduce MPI_Allreduce MPI_Scan MPI_Gather "
                    "MPI_Gatherv MPI_Scatter MPI_Scatterv MPI_Allgather "
                    "MPI_Allgatherv MPI_Alltoall MPI_Alltoallv"},
    {Role::Clock, "time clock omp_get_wtime MPI_Wtime __rdtsc"},
};

constexpr std::pair<Role, StringRef> CxxFunctions[] = {
    {Role::Math, "abs min max clamp"},
    {Role::AnyFormat, "to_string operator<< operator>> "
                      "basic_ostream::operator<< basic_istream::operator>>"},
    {Role::Container,
     "for_each transform generate generate_n iota partial_sum "
     "adjacent_difference "
     "count count_if find find_if any_of all_of none_of lower_bound "
     "upper_bound make_shared "
     "back_inserter swap_ranges begin end cbegin cend size data move forward "
     "swap iter_swap next prev "
     "distance fill fill_n copy copy_n reverse rotate sort stable_sort "
     "nth_element min_element max_element make_unique operator== operator!= "
     "operator< operator-"},
    {Role::Reduce, "accumulate inner_product reduce transform_reduce"},
    {Role::Clock, "chrono::duration::count"},
};

bool isListed(StringRef List, StringRef Name) {
  return llvm::is_contained(llvm::split(List, ' '), Name);
}

StringRef doubleFormOf(StringRef Name) {
  return Name.ends_with("f") && isListed(Libm, Name.drop_back())
             ? Name.drop_back()
             : Name;
}

} // namespace

Role roleOfLibraryFunction(StringRef Name) {
  if (isContainerTemplate(Name.rsplit("::").first))
    return Role::Container;
  if (Name.consume_front("std::") || Name.consume_front("__gnu_cxx::"))
    for (auto [Does, Names] : CxxFunctions)
      if (isListed(Names, Name))
        return Does;
  Name.consume_front("__builtin_");
  for (auto [Does, Names] : CFunctions)
    if (isListed(Names, doubleFormOf(Name)))
      return Does;
  return Role::Unknown;
}

bool isContainerTemplate(StringRef Name) { return isListed(Containers, Name); }

bool copiesArguments(StringRef Name) {
  return Name.consume_front("std::") &&
         isListed("pair::pair make_pair make_tuple map::emplace "
                  "unordered_map::emplace set::insert multiset::insert "
                  "queue::push priority_queue::push stack::push",
                  Name);
}

bool isLibm(StringRef Name) {
  Name.consume_front("std::");
  return isListed(Libm, doubleFormOf(Name));
}

std::string limitNameIn(StringRef Macro, Format Real) {
  bool IsFloat = Real == Format::Float;
  if (Macro == "HUGE_VAL" || Macro == "HUGE_VALF")
    return IsFloat ? "HUGE_VALF" : "HUGE_VAL";
  if ((Macro.consume_front("DBL_") || Macro.consume_front("FLT_")) &&
      isListed("EPSILON MAX MIN", Macro))
    return ((IsFloat ? "FLT_" : "DBL_") + Macro).str();
  return "";
}

StringRef messageFamilyOf(StringRef Name) {
  return isListed(PointToPoint, Name) ? "MPI_Send" : Name;
}

std::string mathNameIn(StringRef Name, Format Real) {
  StringRef Bare = Name;
  Bare.consume_front("__builtin_");
  return (Name.drop_back(Bare.size()) + doubleFormOf(Bare) +
          (Real == Format::Float ? "f" : ""))
      .str();
}

bool isCorrectlyRounded(StringRef MathName) {
  return isListed("sqrt fabs abs min max clamp fmin fmax floor ceil trunc "
                  "round rint nearbyint copysign fmod remainder fdim",
                  doubleFormOf(MathName));
}

} // namespace amp
