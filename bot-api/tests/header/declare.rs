//! Writes Rust's `#[repr(C)]` structs and integer constants as C. It panics at any other type.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use heck::ToSnakeCase;
use syn::{
    Attribute, Expr, GenericArgument, Item, ItemConst, ItemStruct, Lit, PathArguments, ReturnType,
    Type, TypeBareFn, UnOp, Visibility,
};

/// The public items of some source files. In C, their names begin with a prefix.
pub struct Module {
    prefix: String,
    constants: Vec<ItemConst>,
    unwritten: BTreeMap<String, ItemStruct>,
    written: String,
}

impl Module {
    pub fn read(prefix: &str, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let (mut constants, mut unwritten) = (Vec::new(), BTreeMap::new());
        let parse = |file| syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap();
        for item in files.into_iter().flat_map(|file| parse(file).items) {
            match item {
                Item::Const(item) if matches!(item.vis, Visibility::Public(_)) => {
                    constants.push(item);
                }
                Item::Struct(item) if item.attrs.iter().any(|a| a.path().is_ident("repr")) => {
                    unwritten.insert(item.ident.to_string(), item);
                }
                _ => {}
            }
        }
        Self {
            prefix: prefix.to_owned(),
            constants,
            unwritten,
            written: String::new(),
        }
    }

    pub fn type_name(&self, name: &str) -> String {
        format!("{}_{}", self.prefix, name.to_snake_case())
    }

    fn constant_name(&self, name: &syn::Ident) -> String {
        format!("{}_{name}", self.prefix.to_uppercase())
    }

    /// A `#define` for each constant that is a whole number.
    pub fn constants(&self) -> String {
        let define = |item: &ItemConst| {
            let (name, value) = (self.constant_name(&item.ident), self.number(&item.expr)?);
            Some(format!(
                "{}#define {name} {value}\n",
                comment(&item.attrs, "")
            ))
        };
        self.constants.iter().filter_map(define).collect()
    }

    fn number(&self, value: &Expr) -> Option<String> {
        match value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Int(number),
                ..
            }) => Some(number.base10_digits().to_owned()),
            Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => {
                Some(format!("(-{})", self.number(&negated.expr)?))
            }
            Expr::Path(name) => Some(self.constant_name(name.path.get_ident()?)),
            _ => None,
        }
    }

    /// These structs, each after the ones that it needs.
    pub fn structs(&mut self, names: &[&str]) -> String {
        for name in names {
            self.write_struct(name);
        }
        std::mem::take(&mut self.written)
    }

    fn write_struct(&mut self, name: &str) {
        let Some(item) = self.unwritten.remove(name) else {
            return;
        };
        let (name, mut fields) = (self.type_name(name), String::new());
        for field in &item.fields {
            let declaration = self.declare(&field.ty, &field.ident.as_ref().unwrap().to_string());
            fields += &format!("{}    {declaration};\n", comment(&field.attrs, "    "));
        }
        let comment = comment(&item.attrs, "");
        self.written += &format!("{comment}typedef struct {name} {{\n{fields}}} {name};\n\n");
    }

    /// The declaration of `name` as a value of this type.
    fn declare(&mut self, kind: &Type, name: &str) -> String {
        match kind {
            Type::Array(array) => {
                let length = self.number(&array.len).expect("a plain length");
                self.declare(&array.elem, &format!("{name}[{length}]"))
            }
            Type::Ptr(pointer) => {
                let qualifier = pointer.const_token.as_ref().map_or("", |_| "const ");
                qualifier.to_owned() + &self.declare(&pointer.elem, &format!("*{name}"))
            }
            Type::BareFn(function) => self.declare_callback(function, name),
            Type::Path(path) => {
                let last = path.path.segments.last().unwrap();
                match &last.arguments {
                    // An optional function is a pointer that may be null.
                    PathArguments::AngleBracketed(inner) if last.ident == "Option" => {
                        let GenericArgument::Type(callback @ Type::BareFn(_)) = &inner.args[0]
                        else {
                            panic!("`{name}` is optional, but is no function");
                        };
                        self.declare(callback, name)
                    }
                    _ => format!("{} {name}", self.named_type(&last.ident.to_string())),
                }
            }
            _ => panic!("the type of `{name}` has no C form"),
        }
    }

    fn declare_callback(&mut self, function: &TypeBareFn, name: &str) -> String {
        let inputs = function.inputs.iter();
        let inputs = inputs
            .map(|input| self.declare(&input.ty, &input.name.as_ref().unwrap().0.to_string()));
        let callback = format!("(*{name})({})", inputs.collect::<Vec<_>>().join(", "));
        match &function.output {
            ReturnType::Default => format!("void {callback}"),
            ReturnType::Type(_, output) => self.declare(output, &callback),
        }
    }

    fn named_type(&mut self, name: &str) -> String {
        match name {
            "c_char" => "char".to_owned(),
            "f64" => "double".to_owned(),
            "c_void" => "void".to_owned(),
            "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &name[1..]),
            "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &name[1..]),
            _ => {
                self.write_struct(name);
                self.type_name(name)
            }
        }
    }
}

/// The first paragraph of a doc comment. The later ones are about Rust.
fn comment(attributes: &[Attribute], indent: &str) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
        _ => None,
    };
    let lines = attributes.iter().filter_map(line);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let text = lines.join(&format!("\n{indent} *")).replace("*/", "* /");
    format!("{indent}/*{text} */\n")
}
