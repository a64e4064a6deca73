"""The writer's steps. `factwright_actors.writer` takes a claim through them."""
