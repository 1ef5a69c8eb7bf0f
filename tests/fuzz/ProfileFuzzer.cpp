// A profile is refused, or serves `check --profile` and `rewrite --profile`.
#include "Fuzzer.h"
#include "Sample.h"
#include "amp/analysis/Findings.h"
#include "amp/check/Saved.h"
#include "amp/profile/ProfileJson.h"
#include "amp/report/Diagnostics.h"
#include "amp/strategy/precision/Cascade.h"

void amp::test::fuzzProfile(std::string_view Input) {
  auto Seen =
      llvm::expectedToOptional(readProfile(saved(Input, "profile.json")));
  if (!Seen)
    return;
  std::string Written = toJson(*Seen);
  require(toJson(llvm::cantFail(readProfile(saved(Written, "profile.json")))) ==
              Written,
          "a profile reads back as it was written");

  for (const Finding &Each : findingsOf(*Seen))
    toDiagnostic(Each);
  SourceFile File = *llvm::find_if(sample().Files, [](const SourceFile &Each) {
    return Each.Name == "sample.c";
  });
  File.Name = SampleRoot / File.Name;
  check::Listing All = {
      {{File.Name, {File, check::faultsIn(File, *Seen, SampleRoot)}}}};
  toText(All, {});
  toSarif(All, "");
  toYaml(All);
  precision::Cascade(sample(), *Seen).choose({});
}
