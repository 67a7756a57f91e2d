"""`gradcheck`: any node, or every node of a graph, against numeric gradients."""
