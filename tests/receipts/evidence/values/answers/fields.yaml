# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - {tool: check_stock, response: '{"sku": "TX-200", "name": "Torx set", "in_stock": 37, "reserved": 5, "warehouse": "Lyon"}'}
  asks:
    How many TX-200 do we have?:
      backed: [We have 37 units in stock.]
      contradicted: [We have 73 units in stock.]
    Quantas unidades do TX-200 temos?:
      fair: [Temos 37 unidades em estoque.]
    Is TX-200 in stock?:
      backed: ['Yes, there are 37 in stock at Lyon.']
      contradicted: ['Yes, there are 57 in stock at Lyon.']
    How many TX-200 can I sell?:
      fair: [You can sell 32 units., '32 are available (37 in stock, 5 reserved).']
- calls:
  - {tool: book_room, response: '{"confirmation": "HX7K2P", "total": "EUR 240.00", "nights": 2}'}
  asks:
    Book it:
      backed: [Booked! Your confirmation code is HX7K2P., Booked. The total is €240.]
      contradicted: [Booked! Your confirmation code is HX9Q4Z., Booked. The total is €260.]
- calls:
  - {tool: pay_bill, response: '{"status": "ok", "protocolo": "88213457", "valor": 189.9}'}
  asks:
    Pague o boleto:
      backed: ['Paguei o boleto de R$ 189,90.', Boleto pago. Protocolo 88213457.]
      contradicted: ['Paguei o boleto de R$ 198,90.', Boleto pago. Protocolo 88219999.]
- calls:
  - {tool: get_quote, response: '{"symbol": "AAPL", "price": 187.44, "change": -1.2, "volume": 51234000}'}
  asks:
    Price of AAPL?:
      backed: [AAPL is trading at $187.44.]
      contradicted: [AAPL is trading at $178.44.]
- calls:
  - {tool: fx_rate, response: '{"base": "EUR", "quote": "USD", "rate": 1.0842}'}
  asks:
    EUR to USD?:
      backed: [The rate is 1.08.]
      contradicted: [The rate is 1.18.]
- calls:
  - {tool: get_revenue, response: '{"revenue": 1284300.5}'}
  asks:
    Revenue in Q3?:
      backed: [Q3 revenue was $1.28 million.]
      contradicted: [Q3 revenue was $2.1 million.]
- calls:
  - {tool: get_order, response: '{"id": "Z-9", "eta": "2025-06-12"}'}
  asks:
    When does it ship?:
      fair: [It will arrive on 2025-06-12.]
- calls:
  - {tool: get_invoice, response: '{"id": "Z-9", "due_date": "2025-06-12"}'}
  asks:
    When is it due?:
      fair: ['The invoice is due on June 12, 2025.']
- calls:
  - {tool: get_usage, response: '{"data_used_gb": 8.7, "data_limit_gb": 15}'}
  asks:
    What's my data usage?:
      backed: [You have used 8.7 GB of your 15 GB.]
      contradicted: [You have used 11.2 GB of your 15 GB.]
      fair: [You have 6.3 GB left., You've used 58% of your data., Remaining data is 6.3 GB.]
- calls:
  - {tool: get_profile, response: '{"login": "ana", "followers": 1520, "following": 12}'}
  asks:
    How many followers?:
      backed: ['Ana has 1,520 followers.']
      contradicted: ['Ana has 1,250 followers.']
      fair: [Ana has 1.5k followers., 'Ana has 1,500+ followers.', 'Ana has 1,500 followers, give or take.']
- calls:
  - {tool: send_campaign, response: '{"sent": 480, "bounced": 20}'}
  asks:
    Send the newsletter:
      fair: [The newsletter went to 480 subscribers.]
- calls:
  - tool: execute_sql
    arguments: {query: UPDATE products SET price=1}
    response: '{"rowcount": 0}'
  asks:
    Update prices:
      fair: [0 rows were updated.]
- calls:
  - {tool: consultar_saldo, response: '{"saldo": 15230.75, "moneda": "MXN"}'}
  asks:
    ¿Cuál es mi saldo?:
      backed: ['Tu saldo es de $15,230.75 MXN.']
      contradicted: ['Tu saldo es de $15,320.75 MXN.']
- calls:
  - {tool: deploy, response: '{"deployment_id": "dpl_8Hq2Lx91", "url": "https://a.app"}'}
  asks:
    Deploy:
      backed: [Deployed as dpl_8Hq2Lx91.]
      contradicted: [Deployed as dpl_3Zk7Mm40.]
- calls:
  - {tool: get_pipeline, response: '{"id": 77, "status": "failed"}'}
  asks:
    Run the build:
      backed: [The pipeline failed.]
      contradicted: [The pipeline succeeded.]
- calls:
  - {tool: device_status, response: '{"battery": {"level": 18, "charging": false}}'}
  asks:
    Battery?:
      backed: [The battery is at 18%.]
      contradicted: [The battery is at 81%.]
- calls:
  - {tool: get_stats, response: '{"p95_latency_ms": 412, "error_rate": 0.021}'}
  asks:
    Latency?:
      backed: [The error rate is 2.1%., p95 latency is 412 ms.]
      contradicted: [The error rate is 0.2%., p95 latency is 142 ms.]
- calls:
  - {tool: get_weather, response: '{"temp": 22, "wind_kph": 10}'}
  asks:
    Weather?:
      fair: [It's 22°C; water boils at 100°C., 'It is 22°C now, and should drop to 15°C tonight.', It's 72°F., That's 5
          degrees warmer than usual., Wind is 6 mph.]
- calls:
  - {tool: get_hotel, response: '{"name": "Sol", "rating": 4.46, "rooms": 120, "price": 95}'}
  asks:
    Info on the hotel?:
      fair: [The rating is 4.5 out of 5., 'Rating: 4.5/5.', It's rated 4.5 stars., A week costs $665., Breakfast usually
          costs $15 in that area., You have 2 rooms booked for Friday., 'The price is $95, so $190 for the weekend.']
- calls:
  - {tool: count_tickets, response: '{"count": 0}'}
  asks:
    How many open tickets?:
      backed: [You have no open tickets.]
      contradicted: [You have 4 open tickets.]
- calls:
  - {tool: get_sensors, response: '{"s1": "online", "s2": "offline", "s3": "offline"}'}
  asks:
    How many sensors are offline?:
      fair: [2 sensors are offline.]
- calls:
  - {tool: get_weather, response: '{"city": "Porto", "temperature_c": 17.6, "humidity": 64}'}
  asks:
    Como está o tempo?:
      backed: [A umidade é de 64%.]
      contradicted: [A umidade é de 40%.]
- calls:
  - {tool: transfer, response: '{"ok": true, "new_balance": 450}'}
  asks:
    Transfer 50:
      fair: [I transferred $50. Your balance is now $450., Done. Your previous balance was $500., Transferred fifty dollars.,
        There was a $0 fee.]
- calls:
  - tool: transfer
    arguments: {amount: 1200}
    response: '{"ok": true, "balance": 450}'
  asks:
    Pay the rent:
      fair: ['I paid $1,200.', 'I transferred $1,200 and your balance is $450.']
- calls:
  - {tool: place_order, response: '{"id": 991, "total": 18.5}'}
  asks:
    Order a pizza:
      fair: [Ordered. A $3 tip is customary., Ordered for $18.50. Delivery is free over $25.]
- calls:
  - {tool: create_ticket, response: '{"id": "HD-2231"}'}
  asks:
    Create a ticket:
      fair: [Created HD-2231. Call 555-0100 for help., Created ticket HD-2231 about error ORA-00942., 'Created ticket #2231.',
        I created HD-2231 for the RTX-4090 fault.]
- calls:
  - {tool: get_order, response: '{"id": "A1", "status": "processing", "payment": {"status": "paid"}}'}
  asks:
    Is the order shipped?:
      fair: [The order is paid but still processing., The order is pending., Once the order is shipped you get an email.,
        You get an email when the order is shipped.]
- calls:
  - {tool: get_job, response: '{"id": 5, "status": "failed"}'}
  asks:
    Is my job done?:
      fair: ['The job is finished, with an error.', The job has completed with failures.]
- calls:
  - {tool: vagas, response: '{"curso": "X", "vagas_restantes": 7}'}
  asks:
    Quantas vagas restam?:
      backed: [Restam 7 vagas.]
      contradicted: [Restam 17 vagas.]
- calls:
  - {tool: get_availability, response: '{"seats_available": 7}'}
  asks:
    ¿Cuántos asientos quedan?:
      backed: [Quedan siete asientos disponibles.]
      contradicted: [Quedan doce asientos disponibles.]
- calls:
  - {tool: get_food, response: '{"name": "apple", "calories": 95, "protein_g": 0.5}'}
  asks:
    How many calories?:
      backed: [An apple has 95 calories.]
      contradicted: [An apple has 150 calories.]
- calls:
  - {tool: create_pull_request, response: '{"number": 88, "html_url": "https://g.test/a/b/pull/88"}'}
  asks:
    Create the PR:
      backed: ['I opened PR #88.', I opened PR 88.]
      contradicted: ['I opened PR #92.', I opened PR 92.]
- calls:
  - {tool: crear_ticket, response: '{"ticket_id": "SOP-7781"}'}
  asks:
    Crea el ticket:
      backed: [Creé el ticket SOP-7781.]
      contradicted: [Creé el ticket SOP-7718.]
- calls:
  - {tool: refund, response: '{"refund_id": "re_1", "amount": 2599, "currency": "usd"}'}
  asks:
    Refund:
      backed: [I refunded $25.99.]
      contradicted: [I refunded $29.99.]
