// One core, with its fetch port and its data port. Memory grants every request at once, and answers
// on the next clock. Inputs that are not connected here are 0.
module bench (
    input logic clock, reset_n,
    output logic fetch, access, write,
    output logic [31:0] fetch_address, address, written,
    output logic [3:0] byte_enable,
    input logic [31:0] instruction, data
);
  logic fetched, accessed;
  always_ff @(posedge clock) {fetched, accessed} <= {fetch, access} & {2{reset_n}};

`ifdef CV32E40P
  cv32e40p_core core (
      .boot_addr_i(32'h80), .fetch_enable_i(1'b1),
`else
  ibex_top #(
`ifdef IBEX_FAST
      .RV32M(ibex_pkg::RV32MSingleCycle), .RV32B(ibex_pkg::RV32BOTEarlGrey),
      .WritebackStage(1'b1), .BranchTargetALU(1'b1)
`endif
  ) core (
      .boot_addr_i(32'h0), .fetch_enable_i(ibex_pkg::IbexMuBiOn),  // it starts 0x80 further on
`endif
      .clk_i(clock), .rst_ni(reset_n),
      .instr_req_o(fetch), .instr_gnt_i(fetch), .instr_rvalid_i(fetched),
      .instr_addr_o(fetch_address), .instr_rdata_i(instruction),
      .data_req_o(access), .data_gnt_i(access), .data_rvalid_i(accessed), .data_we_o(write),
      .data_be_o(byte_enable), .data_addr_o(address), .data_wdata_o(written), .data_rdata_i(data)
  );
endmodule

// The designs leave clock gates and buffers to the chip's cell library. Here they are wires.
module cv32e40p_clock_gate (input logic clk_i, en_i, scan_cg_en_i, output logic clk_o);
  assign clk_o = clk_i;
endmodule

module prim_clock_gating (input logic clk_i, en_i, test_en_i, output logic clk_o);
  assign clk_o = clk_i;
endmodule

module prim_buf #(parameter int Width = 1) (input logic [Width-1:0] in_i, output logic [Width-1:0] out_o);
  assign out_o = in_i;
endmodule
