#include "rtlgen/data/events.h"

#include <doctest/doctest.h>

#include <sstream>

#include "rtlgen/builder/builder.h"

namespace rtlgen {
namespace {

Graph design(const Domain& second = "u8") {
  Builder builder("design");
  builder.output("first", builder.input("pt", "u16"));
  builder.output("second", builder.input("time", second));
  return builder.finish();
}

/// The events written out again without the header, or the error.
std::string reread(const std::string& text, const Graph& graph = design()) {
  std::istringstream in(text);
  std::ostringstream out;
  try {
    EventReader reader(in, "in.csv", graph, {"pt", "time_port"});
    EventWriter writer(out, graph.inputs());
    for (Row event; reader.read(event);) writer.write(event);
  } catch (const UserError& error) {
    return error.what();
  }
  return out.str().substr(out.str().find('\n') + 1);
}

TEST_CASE("a table reads the same however it was saved") {
  for (const char* text : {
           "pt,time\n5,2\n7,4\n",
           "pt,time\n5,2\n7,4",
           "time,pt\n2,5\n4,7\n",
           "pt,time_port\n5,2\n7,4\n",
           "\xEF\xBB\xBFpt,time\r\n5,2\r\n7,4\r\n",
           "pt,time\r5,2\r7,4\r",
           "pt;time\n5,0;2\n7;4,0\n",
           "sep=;\npt;time\n5;2\n7;4\n",
           "pt\ttime\n5\t2\n7\t4\n",
           "\"pt\",\"time\"\n\"5\",\"2\"\n\"7\",\"4\"\n",
           " PT , Time \n 5 , 2 \n 7 , 4 \n",
           "\n\npt,time\n\n5,2\n,\n7,4\n \n",
           "Run 12,\n,\npt,time\n5,2\n7,4\n",
           "pt,time,\n5,2,\n7,4,\n",
           "# pt,time\n5.000e+00,2.000e+00\n+7,4.0\n",
           "note,time,pt\n\"a,\nb\",2,5\n,4,7\n",
           ",pt,time\n0,5,2\n1,7,4\n",
           ",0,1\n0,5,2\n1,7,4\n",
           "Unnamed: 0,a,b\n0,5,2\n1,7,4\n",
           "a,b\n5,2\n7,4\n",
           "5,2\n7,4\n",
       }) {
    CAPTURE(text);
    CHECK(reread(text) == "5,2\n7,4\n");
  }
  CHECK(reread("pt,time\nTrue,FALSE\n") == "1,0\n");
  CHECK(reread("pt,time\n") == "");
}

TEST_CASE("decimals become counts exactly, by the type's rules") {
  CHECK(reread("pt,time\n2.99999999999999999999,0.374\n", design("ap_fixed<8,5>")) == "2,0.25\n");
  CHECK(reread("pt,time\n0,-0.01\n", design("ap_fixed<8,5>")) == "0,-0.125\n");
  CHECK(reread("pt,time\n0,0.5\n0,1.5\n0,1e9\n0,-300\n",
               design("ap_fixed<8,8,AP_RND_CONV,AP_SAT>")) == "0,0\n0,2\n0,127\n0,-128\n");
  CHECK(reread("pt,time\n0,1180591620717411303423\n", design("u70")) ==
        "0,1180591620717411303423\n");
}

TEST_CASE("a value out of range names its row and column") {
  CHECK(reread("pt,time\r\n5,2\r\n\r\n7,256\r\n") ==
        "in.csv:4: error: row 2, column 'time': '256' is outside 0 to 255, the range of this u8 "
        "input");
  CHECK(reread("pt,time\n5,100\n", design(Range{0, 99})) ==
        "in.csv:2: error: row 1, column 'time': '100' is outside 0 to 99, the range of this u7 "
        "input");
  CHECK(reread("pt,time\n5,256\n", design("ap_ufixed<8,8,AP_TRN,AP_WRAP>"))
            .starts_with("in.csv:2: error: row 1, column 'time': '256' is outside 0 to 255"));
}

TEST_CASE("a table that cannot be read says why") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "in.csv: error: the file is empty"},
      {"pt,tiem\n5,2\n",
       "in.csv:1: error: the header names some inputs but has no column for time; should 'tiem' be "
       "'time'?"},
      {"pt,time,pt\n1,2,3\n", "in.csv:1: error: columns 1 and 3 are both named 'pt'"},
      {"a,b,c\n1,2,3\n",
       "in.csv:1: error: no heading names an input, and the number of columns (3) is not the "
       "number of inputs (2); the first row should name pt, time, with commas between"},
      {"5,2,3\n",
       "in.csv:1: error: the file has no header, and the number of columns (3) is not the number "
       "of inputs (2); start it with a row of names"},
      {"0,1\n5,2\n",
       "in.csv:1: error: the first row counts up from 0, so it could be column numbers or an "
       "event; start the file with a row of names"},
      {"pt time\n5 2\n",
       "in.csv:1: error: the file has one column, but the design has 2 inputs; put commas between "
       "the columns"},
      {"pt,time\n5,2\n7", "in.csv:3: error: row 2 has 1 cell, but the file has 2 columns"},
      {"pt,time\n5,5,2\n", "in.csv:2: error: row 1 has 3 cells, but the file has 2 columns"},
      {"pt,time\n5,\n", "in.csv:2: error: row 1, column 'time': the cell is empty"},
      {"5,nan\n7,4\n",
       "in.csv:1: error: row 1, column 'time': 'nan' is not a number; write it like 1234.5"},
      {"pt;time\n1.234;2\n",
       "in.csv:2: error: row 1, column 'pt': '1.234' could be 1234 or a decimal; write 1234 or "
       "1.2340"},
      {"pt,time\n\"5,2\n7,4\n", "in.csv:2: error: a quote opens in this row and never closes"},
      {std::string("p\0t\0", 4),
       "in.csv: error: this is not plain text (it may be UTF-16, a workbook or an archive); save "
       "it as CSV in UTF-8"},
      {std::string(std::size_t{17} << 20U, '1'),
       "in.csv:1: error: this row is longer than the limit of 16 MiB"}};
  for (const auto& [text, message] : cases) CHECK(reread(text) == message);
}

TEST_CASE("rows may straddle the reader's buffer") {
  std::string text = "pt,time\r\n";
  std::string expected;
  for (int i = 0; i < 30'000; ++i) {
    const std::string row = std::to_string(i) + "," + std::to_string(i % 256);
    text += row + "\r\n";
    expected += row + "\n";
  }
  CHECK((reread(text) == expected));
  CHECK(reread(text + "x,0\r\n").starts_with("in.csv:30002: error: row 30001,"));
}

TEST_CASE("a heading stays one cell") {
  CHECK(csv_cell("pt") == "pt");
  CHECK(csv_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
}

}  // namespace
}  // namespace rtlgen
