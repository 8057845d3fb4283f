#include "rtlgen/support/resources.h"

namespace rtlgen {

const std::map<std::string_view, std::string_view>& resources() {
  static const std::map<std::string_view, std::string_view> files{
#include "resources.inc"
  };
  return files;
}

}  // namespace rtlgen
