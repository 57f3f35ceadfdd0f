"""From the layers of a config to typed settings: Config, Protocol, Method and Source."""
