// Takes a small program through extraction, a pass, the printer and the audit,
// and runs it before and after.
#pragma once

#include "Fixture.h"
#include "amp/strategy/Strategy.h"

namespace amp::test {

/// The files whose names end in .c or .cpp are the units.
Program extract(const Folder &Tree, const std::vector<std::string> &Flags = {});

/// The files after the choices, once the audit has passed.
SourceTexts rewrite(const Program &P, const Choices &Chosen,
                    const std::vector<std::string> &Flags = {});

/// Builds with warnings as errors, runs, and gives the numbers printed.
std::vector<double> numbersPrintedBy(const SourceTexts &Files,
                                     const std::string &Compiler,
                                     const std::string &Flags = "");

} // namespace amp::test
