package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"wicket/migrations"
)

func newMigrator(pool *sql.DB) (*goose.Provider, error) {
	return goose.NewProvider(goose.DialectSQLite3, pool, migrations.Files, goose.WithTableName("format"))
}

func migrate(pool *sql.DB) error {
	ctx := context.Background()
	migrator, err := newMigrator(pool)
	if err != nil {
		return err
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("it has format %d, and this Wicket knows formats up to %d; upgrade Wicket", stored, known)
	}
	if err := checkSchema(ctx, pool, stored); err != nil {
		return err
	}
	_, err = migrator.Up(ctx)
	return err
}

// checkSchema compares the schema with that of a new database of its format. A trigger, a view or a constraint
// could undo or alter a write that Wicket has acknowledged. A further table can do nothing.
func checkSchema(ctx context.Context, pool *sql.DB, format int64) error {
	want, err := schemaOfFormat(ctx, format)
	if err != nil {
		return err
	}
	got, err := schemaOf(pool)
	if err != nil {
		return err
	}
	for _, statement := range slices.Sorted(maps.Keys(got)) {
		if want[statement] == nil && !strings.HasPrefix(statement, "CREATE TABLE ") {
			return tampered("the %.80s was added to it", got[statement])
		}
	}
	for _, statement := range slices.Sorted(maps.Keys(want)) {
		// The table of versions is goose's own, which may word it differently one day.
		if name := string(want[statement]); got[statement] == nil && name != "table format" {
			return tampered("its %s was altered or removed", name)
		}
	}
	return nil
}

func schemaOfFormat(ctx context.Context, format int64) (map[string][]byte, error) {
	if format < 1 {
		return map[string][]byte{}, nil
	}
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	pool.SetMaxOpenConns(1) // each connection would have a database of its own
	migrator, err := newMigrator(pool)
	if err == nil {
		_, err = migrator.UpTo(ctx, format)
	}
	if err != nil {
		return nil, err
	}
	return schemaOf(pool)
}

// schemaOf returns the type and name of each object, by the statement that made it.
func schemaOf(pool *sql.DB) (map[string][]byte, error) {
	return newDB("", pool).pairs("SELECT sql, type || ' ' || name FROM sqlite_schema WHERE sql IS NOT NULL")
}
