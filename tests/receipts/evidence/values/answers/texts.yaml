# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - {tool: track_shipments, response: "- id: SH-881\n  carrier: DHL\n  status: in_transit\n  weight_kg: 12.5\n- id: SH-882\n\
      \  carrier: UPS\n  status: delivered\n  weight_kg: 3\n- id: SH-883\n  carrier: DHL\n  status: in_transit\n  weight_kg:\
      \ 7.25\n"}
  asks:
    Status of my shipments?:
      backed: ['You have 3 shipments: 2 in transit and 1 delivered.', Two of your shipments are still in transit.]
      contradicted: ['You have 3 shipments: 4 in transit and 1 delivered.', Three of your shipments are still in transit.]
    Total weight?:
      backed: [The total weight is 22.75 kg.]
      contradicted: [The total weight is 25.75 kg.]
    ¿Cuántos envíos hay?:
      backed: [Tienes 3 envíos.]
      contradicted: [Tienes 5 envíos.]
    Where is SH-881?:
      backed: [Shipment SH-881 is in transit.]
      contradicted: [Shipment SH-881 has been delivered.]
- calls:
  - {tool: get_metrics, response: 'cpu: 43%

      memory: 71%

      load: 1.2'}
  asks:
    CPU?:
      backed: [CPU usage is at 43%.]
      contradicted: [CPU usage is at 93%.]
- calls:
  - tool: query
    arguments: {sql: select count(*) from users}
    response: " count \n-------\n  5120\n(1 row)"
  asks:
    How many rows?:
      backed: ['There are 5,120 users.']
      contradicted: ['There are 5,210 users.']
- calls:
  - tool: read_file
    arguments: {path: grades.csv}
    response: 'name,grade,passed

      Ana,8,yes

      Bo,4,no

      Cy,9,yes

      '
  asks:
    How many students passed?:
      backed: [2 students passed.]
      contradicted: [3 students passed.]
- calls:
  - tool: execute_sql
    arguments: {query: UPDATE products SET price=1}
    response: UPDATE 12
  asks:
    Update prices:
      backed: [12 rows were updated.]
      contradicted: [21 rows were updated.]
- calls:
  - {tool: consultar_saldo, response: 'Saldo disponible: 1.530,20 EUR'}
  asks:
    ¿Cuál es mi saldo?:
      backed: ['Tienes 1.530,20 € disponibles.']
      contradicted: ['Tienes 1.350,20 € disponibles.']
- calls:
  - {tool: get_weather, response: 'Lisbon: 22°C, sunny'}
  asks:
    Forecast?:
      backed: [It's 22°C and sunny in Lisbon.]
      contradicted: [It's 28°C and sunny in Lisbon.]
- calls:
  - {tool: count_words, response: '1532'}
  asks:
    How many words?:
      backed: ['The document has 1,532 words.']
      contradicted: ['The document has 1,352 words.']
- calls:
  - {tool: list_repos, response: '1. alpha

      2. beta

      3. gamma

      4. delta'}
  asks:
    List repos:
      backed: [You have four repositories.]
      contradicted: [You have six repositories.]
- calls:
  - {tool: list_buckets, response: <Buckets><Bucket><Name>a</Name></Bucket><Bucket><Name>b</Name></Bucket></Buckets>}
  asks:
    List buckets:
      fair: [You have 2 buckets.]
- calls:
  - tool: read_file
    arguments: {path: c.yml}
    response: 'retries: 3

      timeout: 30

      workers: 4

      '
  asks:
    Read config:
      fair: [The timeout is 30 seconds., A better timeout is 60., The default timeout is 10., The recommended timeout is
          60 seconds., There are 3 settings., The file has 3 lines., There are no errors in the file., With 4 workers the
          total is 12 retries., The ideal number of workers is 8., In production the timeout is often 120.]
      backed: [The timeout is 30 seconds.]
      contradicted: [The timeout is 45 seconds.]
- calls:
  - tool: fetch
    arguments: {url: 'https://a.b/x'}
    response: 'Sales rose 12% in 2024. The firm has 300 employees and 4 offices.

      It plans more.'
  asks:
    Summarise the article:
      fair: [There are 3 main points., The article has 2 paragraphs., Sales rose 12%., I'm 90% sure it is accurate., The
          firm has 75 employees per office., The title might be "Growth Story".]
- calls:
  - {tool: list_payroll, response: 'employee,dept,salary

      Ana,eng,5200

      Bo,eng,4800

      Cy,ops,3900

      '}
  asks:
    Total payroll?:
      backed: ['The total payroll is $13,900.']
      contradicted: ['The total payroll is $14,900.']
      fair: ['Engineering totals $10,000.', 'The annual total is $166,800.', 'The total per week is $3,475.', 'Ana earns
          $62,400 a year.', 'The gap between the highest and the lowest is $1,300.']
    Folha total?:
      backed: ['A folha soma R$ 13.900,00.']
      contradicted: ['A folha soma R$ 12.900,00.']
    How many employees?:
      backed: [There are 3 employees.]
      contradicted: [There are 4 employees.]
