CREATE TABLE customers (
  id INTEGER PRIMARY KEY, cust_nm TEXT NOT NULL, first_name TEXT, last_name TEXT, country TEXT, age INTEGER,
  is_active BOOLEAN, dtCreated DATE, referrer_id INTEGER REFERENCES customers (id)
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id), status TEXT,
  revenue NUMERIC, order_date DATE, shipped_at TIMESTAMP
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price NUMERIC);
CREATE TABLE order_items (
  order_id INTEGER NOT NULL REFERENCES orders (id), product_id INTEGER NOT NULL REFERENCES products (id),
  qty INTEGER, PRIMARY KEY (order_id, product_id)
);
CREATE TABLE airports (code TEXT PRIMARY KEY, city TEXT);
CREATE TABLE flights (
  id INTEGER PRIMARY KEY, origin TEXT REFERENCES airports (code), destination TEXT REFERENCES airports (code)
);
