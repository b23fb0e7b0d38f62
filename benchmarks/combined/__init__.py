"""The figures of docs/combined.md. Each script is judged by the outside scoreboard."""
