use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{SCALE, line_cost};

/// Checks the real token count of `text` divided by its estimate.
#[track_caller]
fn assert_ratio(text: &str, expected: RangeInclusive<f64>) {
    let cost: u32 = text.split_terminator('\n').map(line_cost).sum();
    let real = bpe_openai::o200k_base().count(text);
    let ratio = real as f64 * f64::from(SCALE) / f64::from(cost);
    assert!(expected.contains(&ratio), "real / estimate is {ratio:.3} for:\n{text}");
}

fn generate(count: usize, mut part: impl FnMut(&mut Rng) -> String) -> String {
    let mut rng = Rng::with_seed(7);
    (0..count).map(|_| part(&mut rng)).collect()
}

const SOURCE: &str = r#"## src/shop/cart.py:120-134 Cart.checkout [definition]
    def checkout(self, customer: Customer, coupon: str | None = None) -> Order:
        """Charge the customer and turn the cart into an order."""
        if not self.items:
            raise EmptyCartError(f"cart {self.id} has no items")

        total = sum(item.price * item.quantity for item in self.items)
        if coupon is not None:
            total -= self.discounts.get(coupon, 0)
        # The stock is reserved first, so that a failed payment can release it.
        with self.warehouse.reserve(self.items, timeout=30) as reservation:
            receipt = customer.charge(total, currency="EUR")
        return Order(customer.id, reservation, receipt)

## src/queue.rs:41-52 Queue::pop_ready [definition]
    /// Removes the first job whose deadline has passed.
    pub fn pop_ready(&mut self, now: Instant) -> Option<Job> {
        let index = self.jobs.iter().position(|job| job.deadline <= now)?;
        match self.jobs.remove(index) {
            Some(job) if job.attempts < MAX_ATTEMPTS => Some(job),
            _ => None,
        }
    }

src/shop/views.py:88 submit: order = cart.checkout(request.user)
web/basket.ts:214 onSubmit: const order = await api.checkout({ cartId, coupon });
"#;

#[test]
fn source() {
    assert_ratio(SOURCE, 0.92..=1.05);
    assert_ratio(&SOURCE.replace('\n', "\r\n"), 0.92..=1.05);
    assert_ratio(&SOURCE.replace("    ", "\t"), 0.92..=1.05);
}

#[test]
fn json() {
    let record = |rng: &mut Rng| {
        let (id, price, active) = (rng.u32(..), rng.f32() * 100.0, rng.bool());
        let name = rng.choice(["table", "Blue lamp", "desk-chair", "bookshelf"]).unwrap();
        format!(
            "  {{\n    \"id\": {id},\n    \"name\": \"{name}\",\n    \"price\": {price},\n    \
             \"flags\": {{ \"active\": {active} }}\n  }},\n"
        )
    };
    let text = generate(30, record);
    assert_ratio(&text, 0.92..=1.05);
    assert_ratio(&(text.replace([' ', '\n'], "") + "\n"), 0.88..=1.05);
}

#[test]
fn lock_files() {
    let hex = |rng: &mut Rng| format!("checksum = \"{:x}{:x}\"\n", rng.u128(..), rng.u128(..));
    assert_ratio(&generate(30, hex), 0.92..=1.05);

    let base64 = |rng: &mut Rng| {
        let hash: String = (0..86).map(|_| rng.alphanumeric()).collect();
        format!("      \"integrity\": \"sha512-{hash}==\",\n")
    };
    assert_ratio(&generate(30, base64), 0.92..=1.05);
}

#[test]
fn minified_code() {
    let function = |rng: &mut Rng| {
        let [f, a, b, i] = [(); 4].map(|()| rng.lowercase());
        format!(
            "function {f}({a},{b}){{for(var {i}=0;{i}<{a}.length;{i}++)if(!{b}||{a}[{i}].type===\
             \"text\")return {b}&&{b}.call(this,{a}[{i}],!0);return null}}"
        )
    };
    assert_ratio(&(generate(20, function) + "\n"), 0.88..=1.05);
}

#[test]
fn cjk() {
    for text in [
        "如果购物车是空的，结账时会抛出异常。系统先预留库存，再向客户收款；付款失败时，库存会自动释放。\n",
        "如果購物車是空的，結帳時會擲出例外。系統先保留庫存，再向客戶收款；付款失敗時，庫存會自動釋放。\n",
        "カートが空の場合は例外を送出します。先に在庫を確保し、支払いに失敗したときは自動的に解放されます。\n",
        "장바구니가 비어 있으면 예외가 발생합니다. 먼저 재고를 확보하고 결제에 실패하면 자동으로 해제합니다.\n",
    ] {
        assert_ratio(text, 0.75..=1.05);
    }
    let rare = |rng: &mut Rng| rng.char('\u{4e00}'..='\u{9fff}').to_string();
    assert_ratio(&(generate(300, rare) + "\n"), 0.85..=1.05);
}

#[test]
fn other_scripts_and_symbols() {
    for text in [
        "Если корзина пуста, возникает ошибка. Сначала товар резервируется, затем идёт оплата.\n",
        "Αν το καλάθι είναι άδειο, η παραγγελία ακυρώνεται και το απόθεμα ελευθερώνεται.\n",
        "✅ built 🎉🎉 ❌ failed 🔥 ⚠️ slow 🐢 👩‍💻 🇸🇪 🚀\n",
        "┌────────┬───────┐\n│ name   │ count │\n├────────┼───────┤\n└────────┴───────┘\n",
    ] {
        assert_ratio(text, 0.5..=1.1);
    }
}

#[test]
fn blank_text_is_not_free() {
    assert_ratio(&"\n".repeat(1000), 0.0..=1.05);
    assert_ratio(&(" ".repeat(5000) + "\n"), 0.0..=1.05);
}

#[test]
fn huge_lines_saturate() {
    let line = char::MAX.to_string().repeat((u32::MAX / SCALE / 3) as usize);
    assert_eq!(line_cost(&line), u32::MAX);
}
