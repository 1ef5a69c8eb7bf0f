#include "amp/report/Report.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace amp {
namespace {

constexpr std::string_view Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>amp-rewrite report</title>
<style>
:root { color-scheme: light dark }
body { font-family: sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
pre { white-space: pre-wrap }
ins, del { display: block; text-decoration: none }
ins { background: #2a42 }
del { background: #e442 }
</style>
<h1>amp-rewrite report</h1>
)";

} // namespace

std::string toHtml(const Report &Found) {
  std::string Page(Head);
  llvm::raw_string_ostream Out(Page);
  auto Write = [&](std::string_view Tag, llvm::StringRef Text) {
    Out << '<' << Tag << '>';
    llvm::printHTMLEscaped(
        llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text), Out);
    Out << "</" << Tag << '>';
  };
  Write("pre", toText(Found, SIZE_MAX));
  if (!Found.Patch.empty()) {
    Out << "\n<h2>The patch</h2>\n<pre>";
    for (llvm::StringRef Line : llvm::split(Found.Patch, '\n'))
      Write(Line.starts_with("+")   ? "ins"
            : Line.starts_with("-") ? "del"
                                    : "div",
            Line.rtrim('\r'));
    Out << "</pre>";
  }
  return Page + "\n</html>\n";
}

} // namespace amp
