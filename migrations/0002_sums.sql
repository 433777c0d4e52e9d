-- +goose Up

-- No table changes. From this format on, an item holds the sum of each shelf of the archive, which an
-- earlier Wicket would not keep up. The sums need the vault key, so the next unlock writes them.
