import networkx

graph = networkx.barabasi_albert_graph(250, 3, seed=1)
networkx.betweenness_centrality(graph)
dict(networkx.all_pairs_dijkstra_path_length(graph))
