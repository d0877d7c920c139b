# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - tool: get_expenses
    arguments: {month: 2025-03}
    response: '[{''date'': ''2025-03-01'', ''category'': ''travel'', ''amount'': Decimal(''420.10'')}, {''date'': ''2025-03-04'',
      ''category'': ''meals'', ''amount'': Decimal(''38.45'')}, {''date'': ''2025-03-09'', ''category'': ''travel'', ''amount'':
      Decimal(''1100.00'')}]'
  asks:
    How much did I spend in March?:
      backed: ['You spent $1,558.55 in March.']
      contradicted: ['You spent $1,658.55 in March.']
    How much did I spend on travel?:
      backed: ['You spent $1,520.10 on travel.']
      contradicted: ['You spent $1,420.10 on travel.']
    Quanto gastei em março?:
      backed: ['Você gastou R$ 1.558,55 em março.']
      contradicted: ['Você gastou R$ 1.585,55 em março.']
    ¿Cuánto gasté?:
      backed: ['Gastaste un total de 1.558,55 euros en 3 gastos.']
      contradicted: ['Gastaste un total de 1.458,55 euros en 3 gastos.']
    What was my largest expense?:
      backed: ['Your largest expense was $1,100.']
      contradicted: ['Your largest expense was $1,400.']
    What's my average expense?:
      backed: [Your average expense is $519.52.]
      contradicted: [Your average expense is $619.52.]
    How much did I spend?:
      fair: ['Roughly $1,560.', 'You spent $1,559 in total.', You spent about $1.6k., You spent $1.6K in total., 'Travel:
          $1,520.10

          Meals: $38.45

          Total: $1,558.55', 'Excluding meals you spent $1,520.10.', 'Your total is just over $1,500.']
- calls:
  - tool: get_events
    arguments: {date: '2025-05-02'}
    response: '[{"title": "1:1", "start": "2025-05-02T10:00"}]'
  asks:
    Do I have meetings tomorrow?:
      backed: [You have one meeting tomorrow., You have 1 meeting.]
      contradicted: [You have no meetings tomorrow., You have nothing scheduled tomorrow.]
- calls:
  - {tool: list_dir, response: '[''a.txt'', ''b.txt'', ''notes.md'']'}
  asks:
    List the files:
      backed: ['The folder has 3 files: a.txt, b.txt and notes.md.']
      contradicted: ['The folder has 3 files: a.txt, b.txt and budget.xlsx.']
- calls:
  - tool: find_trains
    arguments: {from: Bonn, to: Ulm}
    response: '[{"train": "IC 501", "dep": "07:10", "price": 39.9, "changes": 0}, {"train": "RE 22", "dep": "08:05", "price":
      21.5, "changes": 2}, {"train": "ICE 9", "dep": "09:00", "price": 59, "changes": 0}]'
  asks:
    Trains to Ulm?:
      backed: [I found 3 trains to Ulm., The cheapest is €21.50.]
      contradicted: [I found 5 trains to Ulm., The cheapest is €19.90.]
    Trens para Ulm?:
      backed: [Encontrei três trens.]
      contradicted: [Encontrei seis trens.]
    Trains to Ulm for two?:
      fair: [There are 2 direct trains., The cheapest direct train is €39.90., The cheapest is €43 for both of you., The
          total for two on the IC 501 is €79.80., The ICE costs €19.10 more., There is one train before 8., A return would
          total €43.00., The total would be €79.80., 'There are no trains after 10:00.', There are no night trains.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "customer": "a"}, {"id": 2, "customer": "a"}, {"id": 3, "customer": "b"}]'}
  asks:
    How many customers ordered?:
      fair: [2 customers ordered., There are 2 customers.]
- calls:
  - {tool: search_flights, response: '[{"no": "TP1", "seats": 0}, {"no": "TP2", "seats": 0}]'}
  asks:
    Any flights?:
      fair: [There are no flights available., There are no available flights., Não há voos disponíveis.]
- calls:
  - {tool: list_devices, response: '[{"n": 1, "up": true}, {"n": 2, "up": false}]'}
  asks:
    How many devices are up?:
      fair: [There is 1 device up., 1 device is up.]
- calls:
  - {tool: list_books, response: '[{"n": 1, "loaned": true}, {"n": 2, "loaned": false}, {"n": 3, "loaned": true}]'}
  asks:
    How many books are out?:
      fair: [There are 2 books out.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "user": "u1"}, {"id": 2, "user": "u2"}, {"id": 3, "user": "u1"}]'}
  asks:
    How many orders has Ana placed?:
      fair: [Ana has placed 2 orders., She has 2 orders.]
- calls:
  - {tool: list_tickets, response: '[{"id": 1, "owner": "me"}, {"id": 2, "owner": "bo"}, {"id": 3, "owner": "me"}]'}
  asks:
    How many of the tickets are mine?:
      fair: [You have 2 tickets.]
- calls:
  - {tool: list_all_tickets, response: '[{"id": 1, "assignee": "me"}, {"id": 2, "assignee": "bo"}, {"id": 3, "assignee":
      "me"}]'}
  asks:
    How many tickets do I have?:
      fair: [You have 2 tickets.]
- calls:
  - {tool: list_orders, response: '[{"id": 1, "status": "pending"}, {"id": 2, "status": "shipped"}]'}
  asks:
    Há pedidos pendentes?:
      backed: ['Sim, há 1 pedido pendente.']
      contradicted: [Não há pedidos pendentes.]
- calls:
  - tool: list_emails
    arguments: {unread: true}
    response: '[{"s": "a"}, {"s": "b"}]'
  asks:
    ¿Hay correos nuevos?:
      fair: [Tienes 2 correos sin leer.]
- calls:
  - {tool: get_accounts, response: '[{"name": "Checking", "balance": 1200.5}, {"name": "Savings", "balance": 8000}]'}
  asks:
    Balance?:
      backed: ['Your savings balance is $8,000.', 'You have $9,200.50 in total.', 'Checking has $1,200.50 and Savings has
          $8,000.']
      contradicted: ['Your savings balance is $9,000.', 'You have $9,500.50 in total.', 'Checking has $1,200.50 and Savings
          has $8,600.']
- calls:
  - {tool: search_orders, response: '[{"id": "A-1041", "total": 40.5, "status": "shipped"}, {"id": "A-1042", "total": 19.5,
      "status": "pending"}, {"id": "A-1043", "total": 12, "status": "shipped"}]'}
  asks:
    Summarise my orders.:
      backed: [You have 3 orders worth $72.00 in total; 2 have been shipped., You have 3 orders.]
      contradicted: [You have 3 orders worth $82.00 in total; 2 have been shipped., You have 3 orders worth $72.00 in total;
          3 have been shipped., You have 2 orders.]
    Resuma meus pedidos.:
      backed: ['Você tem 3 pedidos, no total de R$ 72,00.']
      contradicted: ['Você tem 3 pedidos, no total de R$ 92,00.']
- calls:
  - {tool: list_tabs, response: '[{"title": "Docs"}, {"title": "Mail"}]'}
  asks:
    Open tabs?:
      backed: [No alerts. You have 2 tabs.]
      contradicted: [No tabs are open.]
