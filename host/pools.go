package host

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"wicket/host/catalog"
	"wicket/host/confirm"
	"wicket/store"
)

// Pools lists the pools.
func (o Owner) Pools() []catalog.Pool { return o.catalog.Pools.All() }

// PoolSettings are a pool to add, or changes to one. What is left out stays as it is.
type PoolSettings struct {
	Name    string   `json:"name"`
	Rate    *float64 `json:"rate,omitzero"`
	Domains []string `json:"domains,omitzero"`
}

// AddPool adds a pool, or changes one that exists.
func (o Owner) AddPool(in PoolSettings) error {
	return o.apply(func() (change, error) {
		pool, _ := o.catalog.Pools.Get(in.Name)
		if pool.Name, pool.Rate = in.Name, *cmp.Or(in.Rate, &pool.Rate); in.Domains != nil {
			pool.Domains = in.Domains
		}
		return change{
			name: "pool add", factors: confirm.AnyFactor, writes: one(o.catalog.Pools.Put(pool.Name, pool)),
			summary: titled("Set up pool "+pool.Name, "Rate", DescribeRate(pool.Rate), "Domains", cmp.Or(strings.Join(pool.Domains, ", "), "any")),
		}, cmp.Or(store.CheckName("a pool", pool.Name), pool.Check())
	})
}

// DescribeRate gives a rate in the shortest period that makes it whole, as it will have been typed.
func DescribeRate(perSecond float64) string {
	if perSecond == 0 {
		return "no limit"
	}
	for i, period := range []string{"s", "min", "h"} {
		if calls := perSecond * math.Pow(60, float64(i)); calls > 0.5 && math.Abs(calls-math.Round(calls)) < 1e-6 {
			return fmt.Sprintf("%.0f/%s", calls, period)
		}
	}
	return fmt.Sprintf("%.4g/s", perSecond)
}

// RemovePool removes a pool, also from its clients and schedules. Its tools are no longer routed.
func (o Owner) RemovePool(in Named) error {
	return o.apply(func() (change, error) {
		_, err := find(o.catalog.Pools, "pool", in.Name)
		c := change{name: "pool remove", summary: titled("Remove pool " + in.Name), writes: one(o.catalog.Pools.Delete(in.Name))}
		for _, client := range o.catalog.Clients.All() {
			if i := slices.Index(client.Pools, in.Name); i >= 0 {
				client.Pools = slices.Delete(slices.Clone(client.Pools), i, i+1)
				c.writes = append(c.writes, o.catalog.Clients.Put(client.Name, client))
			}
		}
		for _, s := range o.fleet.Schedules.All() {
			if slices.Contains(s.Pools, in.Name) {
				s.Pools = slices.DeleteFunc(slices.Clone(s.Pools), func(pool string) bool { return pool == in.Name })
				c.writes = append(c.writes, o.fleet.Schedules.Put(s.Name, s))
			}
		}
		return c, err
	})
}
