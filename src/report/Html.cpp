// Fills the page with the JSON of the report and the profile, from which its
// script draws all that is shown.
#include "amp/report/Html.h"
#include "Utf8.h"
#include "amp/analysis/Findings.h"
#include "amp/emit/Shipped.h"
#include "amp/profile/ProfileJson.h"
#include "amp/report/Changes.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

namespace amp {
namespace {

Array describe(llvm::ArrayRef<Finding> Faults) {
  Array List;
  for (const Finding &Each : Faults) {
    Object Entry{{"site", fmt::format("{:016x}", Each.Site->Id)},
                 {"format", keywordOf(Each.Site->Native)},
                 {"rule", ruleOf(Each)},
                 {"text", asUtf8(Each.Text)}};
    for (const auto &[Where, Note] : notesOf(Each))
      if (Where == Each.Site->Where && Each.Example)
        Entry.try_emplace("example", asUtf8(Note));
    List.push_back(std::move(Entry));
  }
  return List;
}

/// Only the files that something on the page leads to.
Array describe(const SourceTexts &Sources, const Profile &Seen,
               const Report *Found) {
  std::set<std::string> Named;
  for (const SiteProfile &Site : Seen.Sites)
    Named.insert({Site.Where.File, Site.Macro.value_or(Site.Where).File});
  if (Found)
    for (const Remark &Each : llvm::concat<const Remark>(
             Found->Changed, Found->Stayed, Found->ToReview))
      Named.insert(Each.Where.File);
  Array List;
  for (const auto &[Name, Text] : Sources)
    if (Named.contains(Name))
      List.push_back(Object{{"name", asUtf8(Name)}, {"text", asUtf8(Text)}});
  return List;
}

/// `Screen` is what the terminal showed, from its headline on.
std::string pageOf(const Report *Found, const Profile &Seen,
                   const SourceTexts &Sources, llvm::ArrayRef<Finding> Faults,
                   const std::string &Screen) {
  std::string Json;
  llvm::raw_string_ostream JsonOut(Json);
  llvm::json::OStream Data(JsonOut);
  Data.object([&] {
    for (const auto &[Key, Text] :
         {std::pair<const char *, std::string>("profile", toJson(Seen)),
          {"report", Found ? toJson(*Found) : "null"}}) {
      Data.attributeBegin(Key);
      Data.rawValue(Text);
      Data.attributeEnd();
    }
    Data.attribute("headline", asUtf8(StringRef(Screen).split('\n').first));
    Data.attribute("patch", asUtf8(Found ? Found->Patch : ""));
    Data.attribute("faults", describe(Faults));
    Data.attribute("sources", describe(Sources, Seen, Found));
  });

  std::string Page;
  llvm::raw_string_ostream Out(Page);
  StringRef Rest = shippedFiles().at("report/page.html");
  auto CopyUpTo = [&](StringRef Mark) {
    auto [Before, After] = Rest.split(Mark);
    Out << Before;
    Rest = After;
  };
  CopyUpTo("@STYLE@");
  Out << shippedFiles().at("report/page.css");
  CopyUpTo("@TEXT@");
  llvm::printHTMLEscaped(asUtf8(Screen), Out);
  CopyUpTo("@DATA@");
  // A `<` stands only in strings, and could end the element there.
  llvm::interleave(llvm::split(Json, '<'), Out, "\\u003c");
  CopyUpTo("@SCRIPT@");
  for (const char *Part : {"common", "evidence", "patch", "source", "main"})
    Out << shippedFiles().at(fmt::format("report/{}.js", Part));
  Out << Rest;
  return Page;
}

} // namespace

std::string toHtml(const Report &Found, const Profile &Seen,
                   const SourceTexts &Sources) {
  return pageOf(&Found, Seen, Sources, findingsOf(Seen),
                toText(Found, SIZE_MAX));
}

std::string toHtml(const Profile &Seen, const SourceTexts &Sources) {
  std::vector<Finding> Faults = findingsOf(Seen);
  std::string Screen =
      fmt::format("The profile has {}.\n", countOf(Faults.size(), "finding"));
  for (const Finding &Each : Faults)
    Screen += toDiagnostic(Each);
  return pageOf(nullptr, Seen, Sources, Faults, Screen);
}

} // namespace amp
