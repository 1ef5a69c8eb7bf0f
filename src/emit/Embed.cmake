# Writes the files under ${Root} into a source file, as strings.
file(GLOB_RECURSE Names RELATIVE ${Root} ${Root}/*/*)
foreach(Name ${Names})
  file(READ ${Root}/${Name} Text)
  string(APPEND Rows "{\"${Name}\", R\"shipped(${Text})shipped\"},\n")
endforeach()
file(WRITE ShippedFiles.cpp "#include \"amp/emit/Shipped.h\"
const std::map<std::string_view, std::string_view> &amp::shippedFiles() {
  static const std::map<std::string_view, std::string_view> All = {${Rows}};
  return All;
}
")
