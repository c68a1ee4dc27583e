#include "io/report.h"
#include "text/graph.h"
#define ffl_io_value ffl_graph_value
#define ffl_io_node_is ffl_graph_node_is
#define ffl_io_count_uses ffl_graph_count_uses
