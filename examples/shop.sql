-- A small shop, for trying `describe` and `check`. Model-written; every person in it is invented.
-- `python examples/make_shop.py shop.sqlite` makes the database. This file also serves as a --schema.

CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    cust_nm TEXT NOT NULL, -- customer name
    email TEXT UNIQUE,
    country TEXT,
    joined_on DATE NOT NULL
);

CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    price NUMERIC(8, 2) NOT NULL,
    stock INTEGER NOT NULL
);

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER REFERENCES customers (id), -- empty for a guest
    status TEXT NOT NULL,
    placed_at TIMESTAMP NOT NULL,
    total NUMERIC(10, 2) NOT NULL
);

CREATE TABLE order_items (
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    PRIMARY KEY (order_id, product_id)
);

INSERT INTO customers VALUES
    (1, 'Ana Reis', 'ana@example.com', 'Portugal', '2022-03-14'),
    (2, 'Tom Okoye', 'tom@example.com', 'Ireland', '2022-11-02'),
    (3, 'Li Wen', 'li@example.com', 'Canada', '2023-01-20'),
    (4, 'Marta Sousa', 'marta@example.com', 'Portugal', '2023-05-09'),
    (5, 'Omar Haddad', NULL, NULL, '2023-08-27'),
    (6, 'Ines Duval', 'ines@example.com', 'Canada', '2024-02-11');

INSERT INTO products VALUES
    (1, 'Kettle', 'Kitchen', 39.50, 12),
    (2, 'Teapot', 'Kitchen', 24.00, 7),
    (3, 'Desk lamp', 'Office', 58.25, 0),
    (4, 'Notebook', 'Office', 4.75, 140),
    (5, 'Armchair', 'Furniture', 420.00, 3);

INSERT INTO orders VALUES
    (1, 1, 'S', '2023-01-08 09:15:00', 63.50),
    (2, 2, 'S', '2023-02-17 18:40:00', 420.00),
    (3, 1, 'S', '2023-03-31 14:05:00', 72.50),
    (4, 3, 'C', '2023-06-02 11:30:00', 39.50),
    (5, 4, 'S', '2023-09-21 20:10:00', 898.25),
    (6, NULL, 'S', '2023-12-31 16:45:00', 9.50),
    (7, 3, 'S', '2024-01-15 08:00:00', 116.50),
    (8, 2, 'P', '2024-03-03 13:20:00', 48.00);

INSERT INTO order_items VALUES
    (1, 1, 1), (1, 2, 1), (2, 5, 1), (3, 3, 1), (3, 4, 3), (4, 1, 1),
    (5, 5, 2), (5, 3, 1), (6, 4, 2), (7, 3, 2), (8, 2, 2);
