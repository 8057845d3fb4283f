#include "rtlgen/netlist/reserved_words.h"

#include <initializer_list>
#include <unordered_set>

namespace rtlgen {
namespace {

// IEEE 1800-2017, which includes Verilog-2005.
constexpr std::string_view kSystemVerilog =
    "accept_on alias always always_comb always_ff always_latch and assert assign assume automatic "
    "before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle "
    "checker class clocking cmos config const constraint context continue cover covergroup "
    "coverpoint cross deassign default defparam design disable dist do edge else end endcase "
    "endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface "
    "endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable "
    "endtask enum event eventually expect export extends extern final first_match for force "
    "foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone "
    "ignore_bins illegal_bins implements implies import incdir include initial inout input inside "
    "instance int integer interconnect interface intersect join join_any join_none large let "
    "liblist library local localparam logic longint macromodule matches medium modport module "
    "nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output "
    "package packed parameter pmos posedge primitive priority program property protected pull0 "
    "pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase "
    "randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos "
    "rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared "
    "sequence shortint shortreal showcancelled signed small soft solve specify specparam static "
    "string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on "
    "table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 "
    "tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped "
    "use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard "
    "wire with within wor xnor xor ";

// Icarus Verilog's extensions, and built-in names that Verilator parses as keywords.
constexpr std::string_view kSimulatorKeywords =
    "bool mailbox process randomize semaphore wone wreal ";

// C++ keywords, and the words that Verilator's SYMRSVDWORD warning adds to them.
constexpr std::string_view kCpp =
    "NULL abort alignas alignof and_eq asm atomic_cancel atomic_commit atomic_noexcept auto "
    "bit_vector bitand bitor catch cdecl char char16_t char32_t char8_t co_await co_return "
    "co_yield compl complex concept const_cast const_iterator const_reference consteval constexpr "
    "constinit decltype delete deque double dynamic_cast explicit false far float friend goto "
    "huge inline interrupt iterator list long map multimap multiset mutable namespace near "
    "noexcept not_eq nullptr operator or_eq override pascal private public queue reference "
    "register reinterpret_cast requires sc_clock sc_in sc_inout sc_out sc_signal sensitive "
    "sensitive_neg sensitive_pos set short sizeof stack static_assert static_cast switch "
    "synchronized template thread_local throw transaction_safe transaction_safe_dynamic true try "
    "type_info typeid typename typeof uint16_t uint32_t uint64_t uint8_t using vector volatile "
    "wchar_t xor_eq ";

// A port becomes a member of Verilator's model class, beside these members, types and macros.
constexpr std::string_view kVerilatedModel =
    "CData EData EOF IData INFINITY M_E M_PI NAN QData SData TOP VlWide WData atClone contextp "
    "errno eval eval_end_step eval_step eventsPending hierName linux modelName name nextTimeSlot "
    "prepareClone rootp stderr stdin stdout threads trace traceBaseModel traceConfig unix vlNamep "
    "vlSelf vlSelfRef vlSymsp ";

// IEEE 1076, from 1993 to 2019.
constexpr std::string_view kVhdl =
    "abs access after alias all and architecture array assert assume assume_guarantee attribute "
    "begin block body buffer bus case component configuration constant context cover default "
    "disconnect downto else elsif end entity exit fairness file for force function generate "
    "generic group guarded if impure in inertial inherit inout is label library linkage literal "
    "loop map mod nand new next nor not null of on open or others out package parameter port "
    "postponed private procedure process property protected pure range record register reject "
    "release rem report restrict restrict_guarantee return rol ror select sequence severity "
    "shared signal sla sll sra srl strong subtype then to transport type unaffected units until "
    "use variable view vmode vpkg vprop vunit wait when while with xnor xor ";

// A signal with one of these names would hide something that its architecture uses.
constexpr std::string_view kVhdlLibraries = "ieee rising_edge std std_logic std_logic_vector work ";

using Words = std::unordered_set<std::string_view>;

/// Every word of the lists ends in a space.
Words split(std::initializer_list<std::string_view> lists) {
  Words words;
  for (std::string_view list : lists) {
    while (!list.empty()) {
      const std::size_t length = list.find(' ');
      words.insert(list.substr(0, length));
      list.remove_prefix(length + 1);
    }
  }
  return words;
}

}  // namespace

bool is_reserved_in_verilog(std::string_view name) {
  static const Words words = split({kSystemVerilog, kSimulatorKeywords, kCpp, kVerilatedModel});
  return words.contains(name);
}

bool is_reserved_in_vhdl(std::string_view lower_case_name) {
  static const Words words = split({kVhdl, kVhdlLibraries});
  return words.contains(lower_case_name);
}

}  // namespace rtlgen
