# A large order is forwarded.
format: 1
workflow: Orders
trigger: Hook
now: 2024-02-29T12:00:00Z
input:
  items:
    - json:
        body: {customer: Zoë, total: 120.5, due: 2024-03-01, country: no}
      binary:
        data: {fileName: order.csv, mimeType: text/csv, text: "a,b"}
mocks:
  Save:
    - items:
        - id: 7
expect:
  outcome:
    status: success
  # The caller gets the new id.
  response:
    statusCode: 200
    body:
      id: 7  # From the mock.
  effects:
    Save:
      - method: POST
        url: <any>
        body:
          text: Hello Zoë
          day: "2024-02-29"
