package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/tool"
)

//go:embed shop.json
var shopJSON []byte

const ordersPerPage = 20

type customer struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	City string `json:"city"`
}

type product struct {
	SKU   string  `json:"sku"`
	Name  string  `json:"name"`
	Price float64 `json:"price"`
	Stock int     `json:"stock"`
}

type order struct {
	ID         int    `json:"id"`
	CustomerID int    `json:"customer_id"`
	SKU        string `json:"sku"`
	Quantity   int    `json:"quantity"`
	Status     string `json:"status"`
	Date       string `json:"date"`
}

type orderPage struct {
	Orders   []order `json:"orders"`
	NextPage *int    `json:"next_page"`
}

type shipment struct {
	Carrier string `json:"carrier"`
	Days    int    `json:"days_in_transit"`
}

// shop is what the mock tools read and change. Each attempt at a task has its own.
type shop struct {
	Customers []customer
	Products  []product
	Orders    []order
	Shipments map[int]shipment // by order
	Log       string

	lock    sync.Mutex
	changes []string
}

func newShop() (*shop, error) {
	s := new(shop)
	return s, json.Unmarshal(shopJSON, s)
}

type (
	noArguments struct{}
	orderID     struct {
		OrderID int `json:"order_id"`
	}
	orderFilter struct {
		CustomerID int    `json:"customer_id,omitempty"`
		Status     string `json:"status,omitempty" tool:"enum=pending|shipped|cancelled"`
		Page       int    `json:"page" tool:"min=1,default=1"`
	}
	delivery struct {
		SKU   string `json:"sku"`
		Units int    `json:"units" tool:"min=1"`
	}
)

func (s *shop) tools() []*tool.Tool {
	return []*tool.Tool{
		locked(s, "list_customers", "List all customers.", func(noArguments) ([]customer, error) { return s.Customers, nil }),
		locked(s, "list_products", "List all products.", func(noArguments) ([]product, error) { return slices.Clone(s.Products), nil }),
		locked(s, "list_orders", "List orders, a page at a time.", s.listOrders),
		locked(s, "get_shipment", "Get an order's shipment. Fails if there is none.", s.getShipment),
		locked(s, "read_log", "Read the web log. Each line is: time method path status milliseconds.", func(noArguments) (string, error) { return s.Log, nil }),
		locked(s, "cancel_order", "Cancel a pending order.", s.cancelOrder),
		locked(s, "restock", "Add units to a product's stock. Returns the new stock.", s.restock),
	}
}

// locked makes a tool that has the shop to itself, since calls may come in parallel.
func locked[In, Out any](s *shop, name, description string, function func(In) (Out, error)) *tool.Tool {
	return tool.New(name, description, func(_ context.Context, in In) (Out, error) {
		s.lock.Lock()
		defer s.lock.Unlock()
		return function(in)
	})
}

func (s *shop) listOrders(filter orderFilter) (page orderPage, _ error) {
	matches := slices.DeleteFunc(slices.Clone(s.Orders), func(o order) bool {
		return filter.CustomerID != 0 && o.CustomerID != filter.CustomerID || filter.Status != "" && o.Status != filter.Status
	})
	pages := slices.Collect(slices.Chunk(matches, ordersPerPage))
	if filter.Page <= len(pages) {
		page.Orders = pages[filter.Page-1]
	}
	if filter.Page < len(pages) {
		page.NextPage = new(filter.Page + 1)
	}
	return page, nil
}

func (s *shop) getShipment(in orderID) (shipment, error) {
	found, ok := s.Shipments[in.OrderID]
	if !ok {
		return found, fmt.Errorf("order %d has no shipment", in.OrderID)
	}
	return found, nil
}

func (s *shop) cancelOrder(in orderID) (order, error) {
	i := slices.IndexFunc(s.Orders, func(o order) bool { return o.ID == in.OrderID })
	if i < 0 || s.Orders[i].Status != "pending" {
		return order{}, fmt.Errorf("there is no pending order %d", in.OrderID)
	}
	s.Orders[i].Status = "cancelled"
	s.changes = append(s.changes, fmt.Sprint("cancel ", in.OrderID))
	return s.Orders[i], nil
}

func (s *shop) restock(in delivery) (int, error) {
	i := slices.IndexFunc(s.Products, func(p product) bool { return p.SKU == in.SKU })
	if i < 0 {
		return 0, errors.New("no product has this sku")
	}
	s.Products[i].Stock += in.Units
	s.changes = append(s.changes, fmt.Sprint("restock ", in.SKU, " ", in.Units))
	return s.Products[i].Stock, nil
}

// rivals returns the names of the same kind as one: all cities for a city, and so on.
func (s *shop) rivals(name string) []string {
	var people, cities, products, carriers []string
	for _, c := range s.Customers {
		people, cities = append(people, c.Name), append(cities, c.City)
	}
	for _, p := range s.Products {
		products = append(products, p.Name)
	}
	for _, sent := range s.Shipments {
		carriers = append(carriers, sent.Carrier)
	}
	for _, kind := range [][]string{people, cities, products, carriers} {
		if slices.Contains(kind, name) {
			return slices.DeleteFunc(kind, func(other string) bool { return other == name })
		}
	}
	return nil
}
