// What `check` found, as SARIF 2.1.0 and as our own JSON.
#include "Utf8.h"
#include "amp/check/Rules.h"
#include "amp/report/Diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

namespace amp::check {
namespace {

constexpr const char *BaseId = "SRCROOT";

std::string dump(Object Whole) {
  return llvm::formatv("{0:2}\n", Value(std::move(Whole)));
}

/// Calls `Visit` with each diagnostic and its fingerprint. That stays when
/// lines come and go around it, or when the layout of its own line changes.
void forEachDiagnostic(const Listing &All, auto Visit) {
  std::map<std::string, unsigned> Seen;
  for (const auto &[Name, File] : All.Files)
    for (const Diagnostic &Said : File.Found) {
      std::string Line = lineOf(File.Source, Said.Where.Line).str();
      std::erase_if(Line, llvm::isSpace);
      std::string Digest = digestOf(
          fmt::format("{}\n{}\n{}", Said.Rule, All.nameOf(Name), Line));
      Visit(File, Said, fmt::format("{}:{}", Digest, ++Seen[Digest]));
    }
}

std::string uriOf(StringRef File) {
  std::string Uri = File.starts_with("/") ? "file://" : "";
  for (unsigned char C : File)
    Uri += llvm::isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : fmt::format("%{:02X}", C);
  return Uri;
}

Object artifactOf(const Listing &All, const std::string &File) {
  std::string Name = All.nameOf(File);
  Object Artifact{{"uri", uriOf(Name)}};
  if (Name != File)
    Artifact["uriBaseId"] = BaseId;
  return Artifact;
}

/// SARIF counts characters where compilers count bytes.
unsigned columnOf(const SourceFile &File, unsigned Line, unsigned ByteColumn) {
  StringRef Before = lineOf(File, Line).take_front(ByteColumn - 1);
  Before.consume_front(ByteOrderMark);
  return 1 + (llvm::json::isUTF8(Before)
                  ? llvm::count_if(Before,
                                   [](char C) { return (C & 0xc0) != 0x80; })
                  : Before.size());
}

Object messageOf(StringRef Text) { return Object{{"text", asUtf8(Text)}}; }

Object locationOf(const Listing &All, const Location &Where) {
  Object Region{{"startLine", Where.Line}};
  if (auto Known = All.Files.find(Where.File);
      Known != All.Files.end() && Where.Line > 0 &&
      Where.Line <= Known->second.Source.LineStarts.size())
    Region["startColumn"] =
        columnOf(Known->second.Source, Where.Line, Where.Column);
  return Object{{"physicalLocation",
                 Object{{"artifactLocation", artifactOf(All, Where.File)},
                        {"region", std::move(Region)}}}};
}

Object fixOf(const Listing &All, const SourceFile &File, const Fix &Mend) {
  Array Replacements;
  for (const auto &[Begin, End, Text] : Mend.Parts) {
    Object Region;
    for (auto [Side, Offset] : {std::pair("start", Begin), {"end", End}}) {
      unsigned Line =
          llvm::upper_bound(File.LineStarts, Offset) - File.LineStarts.begin();
      Region[fmt::format("{}Line", Side)] = Line;
      Region[fmt::format("{}Column", Side)] =
          columnOf(File, Line, Offset - File.LineStarts[Line - 1] + 1);
    }
    Replacements.push_back(Object{{"deletedRegion", std::move(Region)},
                                  {"insertedContent", messageOf(Text)}});
  }
  return Object{
      {"description", messageOf(Mend.IsSafe ? "Keeps every bit of the result"
                                            : "May change the rounding")},
      {"artifactChanges",
       Array{Object{{"artifactLocation", artifactOf(All, File.Name)},
                    {"replacements", std::move(Replacements)}}}}};
}

Object driverOf(std::string_view Version) {
  Array Rules;
  for (const auto &[Name, Summary, IsHint] : allRules())
    Rules.push_back(
        Object{{"id", StringRef(Name)},
               {"shortDescription", messageOf(Summary)},
               {"help", messageOf(fmt::format("See docs/rules/{}.md", Name))},
               {"defaultConfiguration", Object{{"enabled", !IsHint}}}});
  return Object{{"name", "amp-rewrite"},
                {"version", std::string(Version)},
                {"rules", std::move(Rules)}};
}

Object describe(const Listing &All, const Location &Where, StringRef Text) {
  return Object{{"file", asUtf8(All.nameOf(Where.File))},
                {"line", Where.Line},
                {"column", Where.Column},
                {"text", asUtf8(Text)}};
}

} // namespace

std::string toSarif(const Listing &All, std::string_view ToolVersion) {
  Array Results, Failures;
  forEachDiagnostic(All, [&](const CheckedFile &File, const Diagnostic &Said,
                             const std::string &Fingerprint) {
    Object Result{{"ruleId", Said.Rule},
                  {"level", "warning"},
                  {"message", messageOf(Said.Text)},
                  {"locations", Array{locationOf(All, Said.Where)}},
                  {"partialFingerprints", Object{{"ampLine/v1", Fingerprint}}}};
    Array Related;
    for (const auto &[Place, Text] : Said.Notes) {
      Object Note = locationOf(All, Place);
      Note["id"] = Related.size();
      Note["message"] = messageOf(Text);
      Related.push_back(std::move(Note));
    }
    if (!Related.empty())
      Result["relatedLocations"] = std::move(Related);
    if (Said.Mend.isAllowed(All.AllowsUnsafe))
      Result["fixes"] = Array{fixOf(All, File.Source, Said.Mend)};
    Results.push_back(std::move(Result));
  });
  for (const std::string &Failure : All.Failures)
    Failures.push_back(
        Object{{"level", "error"}, {"message", messageOf(Failure)}});
  Object Run{
      {"tool", Object{{"driver", driverOf(ToolVersion)}}},
      {"columnKind", "unicodeCodePoints"},
      {"originalUriBaseIds",
       Object{{BaseId, Object{{"uri", uriOf((All.Base / "").string())}}}}},
      {"invocations",
       Array{Object{{"executionSuccessful", All.Failures.empty()},
                    {"toolExecutionNotifications", std::move(Failures)}}}},
      {"results", std::move(Results)}};
  return dump(Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Array{std::move(Run)}}});
}

std::string toJson(const Listing &All) {
  Array Findings, Failures;
  forEachDiagnostic(All, [&](const CheckedFile &, const Diagnostic &Said,
                             const std::string &Fingerprint) {
    Array Notes, Parts;
    for (const auto &[Place, Text] : Said.Notes)
      Notes.push_back(describe(All, Place, Text));
    for (const auto &[Begin, End, Text] : Said.Mend.Parts)
      Parts.push_back(Object{
          {"offset", Begin}, {"length", End - Begin}, {"text", asUtf8(Text)}});
    Object Entry = describe(All, Said.Where, Said.Text);
    Entry["rule"] = Said.Rule;
    Entry["fingerprint"] = Fingerprint;
    Entry["notes"] = std::move(Notes);
    Entry["fix"] = nullptr;
    if (!Parts.empty())
      Entry["fix"] = Object{{"safe", Said.Mend.IsSafe},
                            {"replacements", std::move(Parts)}};
    Findings.push_back(std::move(Entry));
  });
  for (const std::string &Failure : All.Failures)
    Failures.push_back(asUtf8(Failure));
  return dump(Object{{"format", "amp-check"},
                     {"version", 1},
                     {"findings", std::move(Findings)},
                     {"failures", std::move(Failures)}});
}

} // namespace amp::check
